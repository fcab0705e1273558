"""Tic-tac-toe and Connect Four. A real game's rules are public, so it runs in the child."""

KINDS = {
    "tictactoe": "authoring.tictactoe:TicTacToeSearch",
    "cs50": "authoring.cs50:Cs50TicTacToe",
    "connect_four": "authoring.connect_four:ConnectFour",
}
