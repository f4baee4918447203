"""The Evaluate workspace: how far can I trust it?"""
