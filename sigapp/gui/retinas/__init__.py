"""The visual debugger for the Radon-HMM engine."""
