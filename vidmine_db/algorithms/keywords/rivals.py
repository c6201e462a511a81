"""Tags that name a rival of their video's subject, such as Fortnite on a channel about Minecraft.

Uploaders paste such tags to draw searches. They differ from broad tags in that other channels use
them for what their titles say, so that a title without them is evidence.
"""

import numpy as np

from vidmine_db.algorithms.arrays import Flags, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.keywords.labels import Labels
from vidmine_db.algorithms.keywords.tag_fit import TagJudge, holding, unit
from vidmine_db.algorithms.sparse import Matrix, keep_entries, row_sums, sums, values_at

# A tag names a subject if so many channels' worth of videos have it in their titles too, if that
# is this share of its uses, and if those videos lie this close together, from 0 to 1.
LEAST_CHANNELS, LEAST_TITLED, LEAST_COHERENCE = 3.5, 0.33, 0.5
# It is pasted if this share of a channel's videos have it, and none in its title.
LEAST_PASTED = 0.5
# The highest cosine, in the space of subjects, between the tag and the title, and between the tag
# and a subject that the title names. Higher flags a game's platform or a film's composer.
TITLE_CLOSENESS, RIVAL_CLOSENESS = 0.3, 0.45
# The videos of a channel on which a tag must be out of place. Fewer are mostly guests.
LEAST_VIDEOS = 4
# A tag whose words a video has more often than this is what the uploader takes it to be about.
MOST_REPEATS = 3


def find_rivals(corpus: Corpus, uses: Labels, judge: TagJudge) -> Flags:
    """Mark the uses of tags that a channel pastes on videos whose titles name another subject."""
    channels, shape = judge.channels, (len(corpus), uses.words.shape[0])

    def by_channel(matrix: Matrix) -> Matrix:
        return sums(matrix, channels, int(channels.max()) + 1, None)

    def once_a_channel(matrix: Matrix, whole: Matrix) -> Matrix:
        """Divide each entry by the number that the video's channel has in `whole`."""
        counts = values_at(by_channel(whole), channels[rows_of(matrix.indptr)], matrix.indices)
        return Matrix((1 / counts, matrix.indices, matrix.indptr), shape)

    tagged = Matrix((np.ones(len(uses.rows), np.float32), (uses.rows, uses.labels)), shape).sign()
    users = by_channel(tagged).getnnz(axis=0)
    known = np.flatnonzero(users >= LEAST_CHANNELS)
    tags, videos = holding(uses.words[known], judge.by_title_word)
    titled = Matrix((np.ones(len(tags), np.float32), (videos, known[tags])), shape)
    confirmed = row_sums(once_a_channel(tagged.multiply(titled), tagged).T)
    known = np.flatnonzero(confirmed >= np.maximum(LEAST_CHANNELS, LEAST_TITLED * (users + 1)))
    titled = keep_entries(titled, np.isin(titled.indices, known))
    centres = once_a_channel(titled, titled)[:, known].T @ judge.subjects
    clear = np.linalg.norm(centres, axis=1) >= LEAST_COHERENCE * by_channel(titled).getnnz(0)[known]
    subjects, centres = known[clear], unit(centres[clear])

    chosen = np.flatnonzero(np.isin(uses.labels, subjects))
    own, tags = channels[uses.rows[chosen]], uses.labels[chosen]
    pasted = values_at(by_channel(tagged), own, tags) >= LEAST_PASTED * np.bincount(channels)[own]
    chosen = chosen[pasted & (values_at(by_channel(titled), own, tags) == 0)]
    rows, words = uses.rows[chosen], uses.words[uses.labels[chosen]]
    directions = centres[np.searchsorted(subjects, uses.labels[chosen])]

    titles = corpus.subjects(corpus.vectors(corpus.kinds == Origin.TITLE))[rows]
    named = titled[rows][:, subjects]
    owners = rows_of(named.indptr)
    related = (centres[named.indices] * directions[owners]).sum(axis=1) > RIVAL_CLOSENESS
    misplaced = (named.getnnz(axis=1) > 0) & (np.bincount(owners, related, len(rows)) == 0)
    misplaced &= (unit(titles @ judge.word_subjects) * directions).sum(axis=1) < TITLE_CLOSENESS
    misplaced &= row_sums(words.multiply(titles)) == 0
    misplaced &= row_sums(words.multiply(corpus.counts()[rows])) <= MOST_REPEATS * row_sums(words)

    chosen = chosen[misplaced]
    campaigns = uses.labels[chosen] << 32 | channels[uses.rows[chosen]]
    _, campaign, sizes = np.unique(campaigns, return_inverse=True, return_counts=True)
    marked = np.zeros(len(uses.rows), bool)
    marked[chosen[sizes[campaign] >= LEAST_VIDEOS]] = True
    return marked
