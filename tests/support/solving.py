"""The spot whose value two other solvers agree on."""

TURN, RIVER = "Td 9d 6h Qc", "Td 9d 6h Qc 2s"
RANGES = [
    "66+,A8s+,A5s-A4s,AJo+,K9s+,KQo,QTs+,JTs,96s+,85s+,75s+,65s,54s",
    "QQ-22,AQs-A2s,ATo+,K5s+,KJo+,Q8s+,J8s+,T7s+,96s+,86s+,75s+,64s+,53s+",
]
CHIPS = {"pot": 200, "purse": 900}
