"""The Enroll workspace: do I have enough good references?"""
