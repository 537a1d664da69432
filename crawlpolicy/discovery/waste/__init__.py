"""URLs that only cost time: endless spaces, and views of other pages that give nothing."""
