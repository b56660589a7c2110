"""Keeps a study's data in a private Hugging Face bucket, for a machine whose disk is temporary.

A bucket has no transactions and no locks. Both are made from one promise, that a finished write shows in
every later listing:

- A save writes new chunks and a *head*, which names every chunk of one consistent state of the database.
  A head counts only if all its chunks are there, so a batch that landed in part changes nothing.
- A new server writes its *claim*, then reads. A running one saves, then looks for a newer claim, and calls
  the save durable only if there is none. So the new server finds all that the old one ever called durable.
"""
