"""The packed LSTM as machine code, which Numba makes for this CPU when it is first needed."""
