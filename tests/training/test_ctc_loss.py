import numpy as np
import pytest
import torch

from recognizer.codec import Codec
from recognizer.direction import Direction
from recognizer.training.batch_supply import Batch
from recognizer.training.ctc_loss import ctc_losses
from recognizer.training.line_samples import Sample

CODEC = Codec("ابتث \u064e", Direction.RTL)
STRIP = np.zeros((4, 8), np.uint8)


def test_the_loss_and_its_gradient_are_those_over_the_whole_alphabet():
    torch.manual_seed(0)
    scores = (3 * torch.randn(12, 3, CODEC.size)).requires_grad_()
    batch = Batch.of([Sample(STRIP, CODEC.encode(text)) for text in ("ببا", "ث تَ", "ا" * 9)])
    (loss,) = ctc_losses([scores.log_softmax(2)], batch, CODEC, torch.from_numpy)
    labels = torch.from_numpy(batch.labels)
    total = torch.nn.functional.ctc_loss(
        scores.log_softmax(2), labels, [12] * 3, batch.lengths, reduction="sum", zero_infinity=True
    )
    expected = total / len(labels)
    assert loss.item() == pytest.approx(expected.item())
    assert torch.allclose(*torch.autograd.grad(loss, scores), *torch.autograd.grad(expected, scores), atol=1e-5)


@pytest.mark.parametrize(("unvowelled", "is_an_error"), [(True, False), (False, True)])
def test_reading_a_vowel_is_no_error_where_the_labels_omit_vowels(unvowelled, is_an_error):
    read = torch.tensor(CODEC.encode("بَا"))
    output = (20.0 * torch.nn.functional.one_hot(read, CODEC.size))[:, None].log_softmax(2)
    batch = Batch.of([Sample(STRIP, CODEC.encode("با"), unvowelled=unvowelled)])
    (loss,) = ctc_losses([output], batch, CODEC, torch.from_numpy)
    assert (loss.item() > 0.01) == is_an_error
