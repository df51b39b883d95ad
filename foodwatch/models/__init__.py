"""The classifiers, behind one interface. Start at `registry`."""
