from pipeline.transcripts.claims import stretches
from pipeline.transcripts.utterances import utterances


def test_a_statement_s_sentences_stay_together_even_where_one_adds_no_word(models):
    statement = "He has not built a road. He has not built a school. He has never built anything."
    said = utterances(f"Good evening. {statement} Let me turn to taxes.", False, models)
    assert stretches(said, [[], [], [statement], [], []]) == [range(1, 4)]
