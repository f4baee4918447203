"""The Examine workspace: is this one genuine, and why?"""
