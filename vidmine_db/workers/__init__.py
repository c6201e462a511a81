"""Run the stages as queued jobs, on one machine or many."""
