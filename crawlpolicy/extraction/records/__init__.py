"""What repeats on a page: the entries of a listing and the posts of a thread."""
