"""One kind of ruling a file. An adapter subclasses one to add its game's terms and fields."""
