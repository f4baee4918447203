"""The Batch workspace: which of these need my eyes?"""
