"""nbgrader reads this file when it runs in this folder."""

from pellucid_tiers.course.grading import configure

c = get_config()  # noqa: F821
configure(c)

c.CourseDirectory.course_id = "pellucid"

# Seconds for each cell of a submission. A check that takes longer scores nothing, and the next one runs.
c.Execute.timeout = 30
