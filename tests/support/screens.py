"""A recording of a screen, on which only a few characters tell one from another."""

import cv2
import numpy as np


def screen(codes):
    picture = np.full((270, 480), 255, np.uint8)
    picture[:36], picture[36:, :110] = 40, 220
    lines = [("Account settings", 12, 24, 255), ("Security", 12, 60, 0), (codes, 140, 100, 0)]
    for text, x, y, grey in [*lines, ("Keep these in a safe place", 140, 150, 0)]:
        cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, grey, 1, cv2.LINE_AA)
    return picture
