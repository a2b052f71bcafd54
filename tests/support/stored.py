"""For tests that edit a stored run."""

from yokohama.records.checksums import checksum
from yokohama.records.file_format import TABLES


def reseal(db):
    """Make the checksums right again, as if Yokohama had written the edit."""
    db.create_function("checksum_of", -1, lambda *row: checksum(row))
    for table in TABLES:
        *columns, _ = (each[0] for each in db.execute(f"SELECT * FROM {table}").description)
        db.execute(f"UPDATE {table} SET checksum = checksum_of({', '.join(columns)})")
