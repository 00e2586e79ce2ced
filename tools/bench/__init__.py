"""`make bench` measures kwlsp beside its peers, or beside an earlier commit.

It reaches kwlsp only as a user does, through the command line and LSP, so it can measure any commit.
"""
