"""`mil-cascade`: three readers, each slower and more careful than the one before."""
