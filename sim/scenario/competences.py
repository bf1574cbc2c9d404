"""What a trainee can be found competent in. It imports nothing, so that the commands on records start quickly."""

# C1 and C2 paraphrase the headings of the STCW Code's table A-V/2-1, and C3 to C7 those of A-V/2-2.
COMPETENCES = {
    "C1": "Help carry out the muster and evacuation plan (STCW A-V/2-1)",
    "C2": "Assist passengers to muster and embarkation (STCW A-V/2-1)",
    "C3": "Organise emergency procedures (STCW A-V/2-2)",
    "C4": "Use resources well (STCW A-V/2-2)",
    "C5": "Control the response (STCW A-V/2-2)",
    "C6": "Control passengers and personnel (STCW A-V/2-2)",
    "C7": "Communicate (STCW A-V/2-2)",
    "triage": "Triage casualties (outside STCW A-V/2)",
}
