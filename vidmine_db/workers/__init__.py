"""Run the stages as procrastinate jobs, on one machine or many."""
