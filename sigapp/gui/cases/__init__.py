"""The Cases workspace: where does this matter stand?"""
