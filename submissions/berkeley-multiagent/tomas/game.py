# This student is invented.
# Handed in by accident. It needs the rest of the project, so it must not be the one imported.
from layout import Layout


class Agent(Layout):
    pass
