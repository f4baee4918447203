import numpy as np
import pytest
from scipy.ndimage import correlate

from sigapp.imaging.network import convolve


@pytest.mark.parametrize(("stride", "dilation"), [(1, 1), (2, 1), (4, 1), (1, 2)])
def test_a_layer_agrees_with_scipy(stride, dilation):
    rng = np.random.default_rng(0)
    image, kernel = rng.normal(size=(11, 14, 2)), rng.normal(size=(3, 3, 2, 1))
    spread = np.zeros((2 * dilation + 1, 2 * dilation + 1, 2))
    spread[::dilation, ::dilation] = kernel[..., 0]
    summed = sum(correlate(image[..., c], spread[..., c], mode="constant") for c in range(2))

    result = convolve({"a": kernel, "a_bias": np.array([0.5])}, "a", image, stride, dilation)

    assert result[..., 0] == pytest.approx((summed + 0.5).clip(0)[::stride, ::stride], abs=1e-5)
