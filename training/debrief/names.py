"""The debrief's files, for those who must name them without waiting for all that writes them to load."""

PAGE = "debrief.html"
DATA_FILES = ("debrief.json", "debrief-objectives.csv", "debrief-reports.csv", "debrief-timeline.csv")
TRAINEE_FILES = ("debrief-trainees.csv", "debrief-trainee-objectives.csv")
TEAM_FILES = ("debrief-shots.csv", "debrief-radio.csv")
DEBRIEF_FILES = (PAGE, *DATA_FILES, *TRAINEE_FILES, *TEAM_FILES)
