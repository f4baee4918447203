"""An ensemble of ring HMMs over the Radon transforms of circular retinas (the first paper)."""
