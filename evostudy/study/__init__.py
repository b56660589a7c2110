"""The study file, allocation, the flow of steps, tasks, storage, export and pilots."""
