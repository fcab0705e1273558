"""One module for each way of laying out a class's work. Each has a function `uploads`, which
takes the download's top level and returns what it recognises there, if anything."""
