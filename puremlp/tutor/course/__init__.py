"""The course's exercises, which add up to one file of the student's own.

`parts` lays that file out, `exercises` says what each function must do, and `marking` marks them.
"""
