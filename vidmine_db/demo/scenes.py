"""The demo's footage. A scene paints a backdrop, and says what moves over it at each moment."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from vidmine_db.demo import paint
from vidmine_db.demo.paint import COLUMNS, ROWS, WIDTH, Image, Random, box, disc, line, shape

Scene: TypeAlias = tuple[Image, Callable[[Image, float], None]]
BRIGHT = ["ff5a4e", "ffc23d", "3ec5ff", "fff4e0", "ff7ac6", "63e089", "9b7bff"]


def launch(rng: Random) -> Scene:
    image = paint.sky(rng, "16255c 4a4a96 d0708c ffb067", 270, cloud="ffc9a8", stars=200)
    image = paint.glow(image, rng.uniform(100, 250), 200, 22, "fff3c8")
    image = paint.land(image, paint.relief(rng) * 0.8, "1c2238 3a3358 9a6a78", "d9808a", 275, 62)
    image = paint.finished(image)
    shape(image, "151a2c", [0, 360, 60, 318, 200, 304, 500, 304, 640, 325, 640, 360])
    left, wide, storey, top = rng.integers((368, 14, 10, 110), (400, 30, 24, 170))
    right = left + wide
    for y in range(top, 304, storey):
        line(image, "2a1622", [left, y, right, y, left, y + storey, right, y + storey], 2)
    line(image, "2a1622", [left, 304, left, top - 36, right, top, right, 304], 2)
    for x, radius in rng.uniform((120, 8), (540, 17), (4, 2)):
        disc(image, "b9a9c4", x, 306 - radius, radius)
    paint.sparks(image, "ffd98a", rng.uniform(40, 600, 90), rng.uniform(312, 340, 90))
    puffs = rng.uniform((0, -1, 0, 0), (7, 1, 1, 4), (60, 4))
    tall, fin, bands = rng.uniform(18, 27), rng.uniform(3.4, 5.4), rng.uniform(-18, -5, 3)

    def act(frame: Image, t: float) -> None:
        base = 340, 292 - 1.15 * t * t
        flame = min(t * 3, 15) + math.sin(t * 31)
        shape(frame, "ff8a2b", [-2.6, 0, 2.6, 0, 3, flame / 3, 0, flame, -3, flame / 3], base, 5)
        shape(frame, "fffbe0", [-1.5, 0, 1.5, 0, 0, flame * 0.7], base, 5)
        shape(frame, "d8402f", [-fin, 1, -fin, -2, 0, -2 * fin, fin, -2, fin, 1, 0, -1], base, 5)
        shape(frame, "f7f1ea", [-2, 0, -2, -tall, 0, -tall - 6, 2, -tall, 2, 0], base, 5)
        shape(frame, "c3b8c8", [0.8, 0, 0.8, -tall - 3.6, 2, -tall, 2, 0], base, 5)
        for y in bands:
            shape(frame, "27305e", [-2, y, 2, y, 2, y + 1.2, -2, y + 1.2], base, 5)
        for born, side, rise, tone in puffs[puffs[:, 0] < t]:
            age = math.sqrt(t - born)
            colour = ("f6d9c8", "e3b4ae", "c494a4", "fff0de")[int(tone)]
            disc(frame, colour, 340 + side * 48 * age, 306 - rise * 11 * age, 2 + 5 * age)

    return image, act


def match(rng: Random) -> Scene:
    stripes = ((COLUMNS - 320) / (ROWS + 150) * 9 % 2 > 1) * 0.35
    grass = stripes + paint.noise(rng, (8, 8), crests=False) * 0.6
    image = paint.finished(paint.ramp(grass, "1f7a35 58b947"))
    box(image, "141b33", 0, 0, WIDTH, 132)
    for x, y, shirt in rng.uniform((0, 8, 0), (WIDTH, 116, 9), (2600, 3)):
        if x % 107 > 7:
            colour = (*BRIGHT[:4], "d8402f", "2b56c9", "30395c", "30395c", "8790b0")[int(shirt)]
            box(image, colour, x, y // 7 * 7, 3, 4)
    for x in range(0, WIDTH, 64):
        box(image, str(rng.choice(["f4f1e8", "d8402f", "2b56c9", "ffc23d"])), x, 120, 62, 16)
        disc(image, "141b33", x + rng.uniform(10, 50), 128, rng.uniform(3, 12), 4)
    line(image, "eef7ea", [0, 146, 520, 146, 640, 340], 2)
    line(image, "eef7ea", [536, 172, 380, 172, 432, 310, 621, 310], 2)
    line(image, "eef7ea", [130, 146, 40, 360], 2)
    for step in np.linspace(0, 1, 9):
        x, y = 553 + 38 * step, 200 + 62 * step
        line(image, "dfe8e0", [x, y - 46, x + 22, y - 40, x + 30, y])
    line(image, "ffffff", [553, 200, 553, 154, 591, 216, 591, 262], 3)
    players = rng.uniform((60, 165, 0, 8), (400, 330, 6, 18), (16, 4))
    players = players[players[:, 1].argsort()]

    def act(frame: Image, t: float) -> None:
        for number, (x, y, phase, pace) in enumerate(players):
            x, y, size = x + pace * t, y + 12 * math.sin(t * 0.7 + phase), y / 70
            stride = math.sin(t * 9 + phase) * 1.6 * size
            disc(frame, "1b5c2b", x + 5, y, 3 * size, 0.7 * size)
            line(frame, "f0e6da", [x - stride, y, x, y - 4 * size, x + stride, y], 2)
            kit = "e5392b" if number % 2 else "1f49d0"
            shape(frame, kit, [-1.2, -3.4, -2, -8, 2, -8, 1.2, -3.4], (x, y), size)
            disc(frame, "d9a279", x + 1, y - 9.3 * size, 1.2 * size)
        disc(frame, "ffffff", 150 + 43 * t, 236 - 60 * abs(math.sin(t * 0.95)), 4.5)

    return image, act


def volcano(rng: Random) -> Scene:
    image = paint.sky(rng, "120a1e 3a1230 8f2a26 e0662a", 250, cloud="2a1420", stars=150)
    image = paint.glow(image, 320, 125, 34, "ff9a3c")
    rows, columns = np.mgrid[:512, :512].astype(np.float32)
    cone = np.minimum(np.exp(-np.hypot(rows - 330, columns - 256) / 105), 0.84)
    heights = cone + paint.relief(rng, 6) * 0.27
    image = paint.land(image, heights, "241826 43293a 5a2f35 93402c ff8a30", "7a2a2c", 268, 132)
    image = paint.finished(image)
    for side in rng.uniform(-1, 1, 7):
        steps = np.arange(26)
        x = 320 + side * (12 + steps * 4.5) + rng.normal(0, 2.4, 26).cumsum()
        course = np.stack([x, 122 + steps * rng.uniform(3.5, 7)], 1)
        line(image, "d8341a", course, 3)
        line(image, "ffc247", course)
    across, up, delay = rng.normal(0, 24, 420), rng.uniform(45, 112, 420), rng.uniform(0, 3, 420)

    def act(frame: Image, t: float) -> None:
        age = (t + delay) % 3
        x, y = 320 + across * age, 116 - up * age + 36 * age**2
        paint.sparks(frame, "ff6a24", x, y)
        paint.sparks(frame, "ffeaa0", x[age < 1.2], y[age < 1.2])

    return image, act


def city(rng: Random) -> Scene:
    image = paint.sky(rng, "070b2a 1d1f5e 6a2f86 e2608a", 260, stars=250)
    image = paint.finished(paint.glow(image, 540, 70, 9, "fff6dc"))
    for wall, tallest in (("41307a", 150), ("241d55", 125), ("100f30", 80)):
        x = 0
        while x < WIDTH:
            wide, high, spire, gap = rng.integers(
                (18, tallest // 3, 1, 0), (44, tallest, 22, 14)
            ).tolist()
            box(image, wall, x, 262 - high, wide, high + 2)
            shape(image, wall, [-4, 0, 0, -spire, 4, 0], (x + wide / 2, 262 - high))
            light = rng.choice(["ffd98a", "ffb457", "9fe3ff"])
            for row, column in np.argwhere(rng.random((high // 7 - 1, wide // 5 - 1)) < 0.42):
                box(image, str(light), x + 3 + column * 5, 267 - high + row * 7, 2, 3)
            x += wide + gap
    image = paint.finished(paint.water(rng, image.astype(np.float32), 262, "0b1038"))
    bursts = rng.uniform((90, 45, 0), (550, 120, 2.4), (7, 3))
    rays = np.exp(1j * rng.uniform(0, math.tau, 130)) * rng.random(130) ** 0.3

    def act(frame: Image, t: float) -> None:
        for colour, (x, y, delay) in zip(BRIGHT, bursts, strict=True):
            if (age := (t + delay) % 2.4) < 1.7:
                spread = rays * 50 * (1 - math.exp(-2.2 * age))
                paint.sparks(frame, colour, x + spread.real, y + spread.imag + 6 * age**2)
        ferry = 120 + 22 * t, 300
        shape(frame, "080a20", [-9, 0, 8, 0, 11, -3, 5, -3, 4, -6, -8, -6, -10, -3], ferry, 4)
        paint.sparks(frame, "ffe9a8", ferry[0] + np.arange(-28, 14, 5), np.full(9, 281))

    return image, act


def aurora(rng: Random) -> Scene:
    image = paint.sky(rng, "030a1f 07203f 0d4458", 250, stars=900)
    for colour, hem in (("a45cff", 95), ("35f5a5", 150)):
        above = hem + 30 * np.sin(COLUMNS / 75 + hem) + 12 * np.sin(COLUMNS / 31) - ROWS
        folds = paint.noise(rng, (12, 1), crests=False)
        curtain = np.exp(-np.maximum(above / 55, -above / 6)) * (0.25 + folds)
        image = paint.mix(image, paint.rgb(colour), curtain)
    heights = paint.relief(rng) * np.linspace(0, 1, 512, dtype=np.float32)[:, None]
    image = paint.land(image, heights, "10263c 40708c c8ecec", "1b5a68", 250, 110)
    image = paint.finished(paint.water(rng, image, 256, "04162b"))
    paint.pines(rng, image, "020a14", 0, 190, 340)
    shape(image, "020a14", [400, 360, 450, 312, 640, 296, 640, 360])
    shape(image, "a8352c", [-4, 0, -4, -4, 0, -7.5, 4, -4, 4, 0], (510, 310), 6)
    line(image, "dff3f5", [481, 289, 510, 264, 539, 289], 3)
    box(image, "ffd36b", 503, 289, 13, 11)
    flakes = rng.uniform(0, (WIDTH, 360), (110, 2))

    def act(frame: Image, t: float) -> None:
        x, y = flakes.T
        paint.sparks(frame, "cfeaf0", (x + 9 * t) % WIDTH, (y + 24 * t) % 360)

    return image, act


def balloons(rng: Random) -> Scene:
    image = paint.sky(rng, "3b86cf 9cc9e8 ffe2b8", 220, cloud="fff6ea")
    heights = paint.relief(rng, 5)
    heights += np.sin(heights * 30) / 34
    image = paint.land(image, heights, "4a5a34 5c4a30 8a4530 b85c34 d9945c", "f3cfae", 262, 66)
    fleet = rng.uniform((50, 80, -6), (590, 220, 6), (9, 3))

    def act(frame: Image, t: float) -> None:
        for number, (x, y, drift) in enumerate(fleet):
            size = 8 + number**2 * 0.45
            x, y = x + drift * t, y - size * t / 9
            main, stripe = BRIGHT[number % 7], BRIGHT[(number + 3) % 7]
            shape(frame, main, [-0.84, 0.6, 0.84, 0.6, 0.2, 1.4, -0.2, 1.4], (x, y), size)
            for colour, share in ((main, 1), (stripe, 0.72), (main, 0.45), (stripe, 0.16)):
                disc(frame, colour, x, y, size * share, size * 1.08)
            shape(frame, "4a2c1c", [-1, 9.4, 1, 9.4, 0.8, 11, -0.8, 11], (x, y), size / 6)

    return paint.finished(image), act


def regatta(rng: Random) -> Scene:
    image = paint.sky(rng, "1668c4 6db8ee dff1fa", 200, cloud="ffffff")
    heights = paint.relief(rng) * np.linspace(0, 1, 512, dtype=np.float32)[:, None] ** 2
    image = paint.land(image, heights, "d9cfa8 3f7d3c 2c6238 8c9484", "b5d8ee", 192, 95)
    image = paint.finished(paint.water(rng, image, 198, "05599c"))
    boats = rng.uniform((0, 0, 7), (480, 6, 15), (8, 3))

    def act(frame: Image, t: float) -> None:
        for number, (x, phase, pace) in enumerate(boats):
            at = x + pace * t, 212 + number * 15 + 1.5 * math.sin(2 * t + phase)
            size = 2.6 + number * 0.75
            shape(frame, "d5eefa", [-13, 0.7, 5, -0.3, 6, 0.8], at, size)
            shape(frame, "14213d", [-5, 0, 4.5, 0, 7, -1.7, -5.6, -1.5], at, size)
            shape(frame, "fffdf6", [0, -2.3, -0.6, -17, -3.6, -9, -5.2, -2.5], at, size)
            spinnaker = [0.5, -2.4, 0, -16, 4, -13, 6.4, -8, 6.6, -3]
            shape(frame, BRIGHT[number % 7], spinnaker, at, size)

    return image, act


def reef(rng: Random) -> Scene:
    image = paint.sky(rng, "4fd8e8 1193c4 07508f", 300)
    beams = np.sin((COLUMNS - 200) / (ROWS + 170) * 24) * (1 - ROWS / 300) * 0.2
    image = paint.mix(image, paint.rgb("e0ffff"), beams)
    image = paint.land(
        image, paint.relief(rng, 7), "d9c89a 2c6f7c 7a5c94 e08a7c", "0a62a0", 290, 52
    )
    image = paint.finished(image)

    def branch(colour: str, root: complex, reach: complex, width: int) -> None:
        tip = root + reach
        line(image, colour, [root.real, root.imag, tip.real, tip.imag], width)
        for turn in rng.uniform((-0.8, 0.2), (-0.2, 0.8)) if width > 1 else ():
            branch(colour, tip, reach * 0.76 * np.exp(1j * turn), width - 1)

    for number, (x, y, tall) in enumerate(rng.uniform((0, 290, 12), (WIDTH, 355, 30), (16, 3))):
        branch(("ff6f7d", "ffa94d", "d77bff", "ffe08a")[number % 4], complex(x, y), -1j * tall, 5)
    shoal = rng.uniform((0, 50, 4, 14), (WIDTH, 250, 13, 34), (22, 4))

    def act(frame: Image, t: float) -> None:
        for number, (x, y, size, pace) in enumerate(shoal):
            x, y = (x + pace * t) % 700 - 30, y + 5 * math.sin(t + number)
            colour = ("ffd23d", "ff7a2e", "f2f7ff")[number % 3]
            shape(frame, colour, [-0.7, 0, -1.6, -0.6, -1.4, 0, -1.6, 0.6], (x, y), size)
            disc(frame, colour, x, y, size, size * 0.55)
            disc(frame, "12305a", x - size * 0.1, y, size * 0.12, size * 0.52)
            disc(frame, "12305a", x + size * 0.6, y - 1, size * 0.08)

    return image, act


def alps(rng: Random) -> Scene:
    image = paint.sky(rng, "27508f 8aa6d6 ffd1c0", 200, cloud="ffe9e0")
    heights = paint.relief(rng) * np.linspace(0, 1.15, 512, dtype=np.float32)[:, None]
    image = paint.land(image, heights, "1f4a2c 47703a 77706e fff0e8 ffffff", "c9c0dc", 232, 160)
    image = paint.finished(paint.water(rng, image, 240, "0f6c80"))
    paint.pines(rng, image, "0c2a22", 0, 130, 345)
    paint.pines(rng, image, "0c2a22", 500, WIDTH, 345)
    flock = rng.uniform((60, 60, 0), (200, 120, 6), (9, 3))

    def act(frame: Image, t: float) -> None:
        for x, y, phase in flock:
            x, wing = x + 30 * t, 4 * math.sin(8 * t + phase)
            line(frame, "1b2238", [x - 6, y - wing, x, y, x + 6, y - wing])

    return image, act


def lanterns(rng: Random) -> Scene:
    image = paint.sky(rng, "0d1230 2c2350 8a3f55 e8894f", 270, cloud="553257", stars=200)
    heights = paint.relief(rng, 6) * np.linspace(0, 1, 512, dtype=np.float32)[:, None]
    image = paint.finished(paint.land(image, heights, "141428 2b2444 5c3a55", "8a4a5c", 268, 105))
    roof = [-7, -3.4, -5, -2, 5, -2, 7, -3.4, 4, -3.2, 0, -5.6, -4, -3.2]
    for x, floors, size in ((190, 6, 7), (90, 2, 6), (330, 1, 8), (450, 3, 5), (560, 2, 7)):
        for floor in range(floors):
            at, scale = (x, 274 - floor * size * 3.7), size * (1 - floor * 0.09)
            shape(image, "ffad4a", [-3.6, 0, -3.6, -2.4, 3.6, -2.4, 3.6, 0], at, scale)
            for post in (-3.6, -1.3, 1, 3.2):
                shape(
                    image, "8f1f1c", [post, 0, post, -3, post + 0.4, -3, post + 0.4, 0], at, scale
                )
            shape(image, "120d1e", roof, at, scale)
    image = paint.finished(paint.water(rng, image.astype(np.float32), 275, "120f2a"))
    lights = rng.uniform((0, 0, 1.2), (WIDTH, 270, 4), (46, 3))

    def act(frame: Image, t: float) -> None:
        for x, y, size in lights:
            at = x + 4 * math.sin(t + y), (y - size * 3.5 * t) % 280 - 10
            shape(frame, "ff8f33", [-1.1, 2, -1.7, -1.4, 0, -2.2, 1.7, -1.4, 1.1, 2], at, size)
            disc(frame, "fff0b0", at[0], at[1] + size * 1.2, size * 0.75)

    return image, act
