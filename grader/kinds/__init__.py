"""Task kinds. Each is a folder with three parts, and nothing outside it knows which is in use.

cases.py   a `Maker`, which makes cases and alone may import `reference`
judge.py   a `Judge`, which gives verdicts and evidence; standard library only
driver.py  runs in the child process and calls the student's function
"""
