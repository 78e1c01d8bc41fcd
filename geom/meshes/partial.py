"""Whether this process holds any mesh that was read only in part.

Every ruling looks here first, and so pays nothing more if there is none. The command imports this
before it needs Numba, so it imports nothing.
"""

any_made = False
