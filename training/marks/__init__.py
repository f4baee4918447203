"""Everything on paper that is no signature, each kind as a layer round a signature's place."""
