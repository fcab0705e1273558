# This student is invented.
class Board:
    def __init__(self, size, queens=()):
        self.size = size
        self.columns = [None] * size
        for row, col in queens:
            self.put(row, col)

    def put(self, row, col):
        self.columns[row] = col

    def lift(self, row):
        self.columns[row] = None

    def first_empty_row(self):
        return self.columns.index(None) if None in self.columns else None

    def free_columns(self, row):
        attacked = set()
        for r, c in enumerate(self.columns):
            if c is not None:
                attacked |= {c, c + row - r, c - row + r}
        return [col for col in range(self.size) if col not in attacked]
