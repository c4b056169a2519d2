"""The subject of a news story, with no dictionary: a word coined today can be one."""

from webcrawl.subjects.genes import subject_genes
from webcrawl.subjects.ranking import rank_subjects, subjects_of
from webcrawl.subjects.spans import Evidence

__all__ = ["Evidence", "rank_subjects", "subject_genes", "subjects_of"]
