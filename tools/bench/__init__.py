"""`make bench`: kwlsp and its peers on one book, one after the other, with the answers checked."""
