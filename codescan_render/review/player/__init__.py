"""The JavaScript player and timeline, which the review page inlines and the studio serves."""
