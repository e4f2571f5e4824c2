"""The course's exercises, which add up to one file of the student's own.

`parts` lays that file out. `exercises` says what each of its functions must do, by comparison with
a `reference` made from the core. A `trial` calls one of them, and `marking` marks them all.
"""
