"""Turn the gaze and close the lids of real eyes, then show them as a poor camera would.

An eye is a painted eyeball behind the skin of a photo, which has an opening between the lids.
Lengths are mm from the middle of the eye's corners, with the nose to the right and y downwards.
"""

import torch

from training.torch_images import Dice, blurred, centred_grid, sample, shading

PATCH_HEIGHT, PATCH_WIDTH = 42, 56

_LASHES = 1.2  # This much of a lid moves with its edge, and the skin above it stretches.

Eyes = dict[str, torch.Tensor]


def render(eyes: Eyes, height: int, width: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Crops (n, height, width) from 0 to 255, their gaze (n, 2) and their opening (n,)."""
    dice = Dice(len(eyes["patch"]))
    changed = 1 - dice.chance(eyes["as_it_is"][:, None, None])
    turn = _random_turn(eyes, dice) * changed
    closure = (dice.uniform(0.1, 1.35).clamp(max=1) * dice.chance(0.3)) * changed
    x, y = _jittered(*centred_grid(height, width), dice)
    picture, gap = _posed(eyes, x, y, turn, closure, dice)
    picture = torch.lerp(sample(eyes["patch"], x, y), picture, changed).clamp(0, 255) / 255
    picture = _photographed(_with_glasses(picture, x, y, dice), eyes["sharpness"], dice)

    opening = eyes["opening"] * (1 - closure.flatten())
    opening = torch.where(changed.flatten() > 0, opening.minimum(gap / 3.5), opening)
    gaze = torch.where(changed[:, 0] > 0, eyes["gaze"] + turn[:, 0], eyes["real_gaze"])
    # Half-shut eyes teach no gaze, so that lowered lids may stand for a lowered gaze.
    gaze = torch.where((opening[:, None] > 0.3) & (closure[:, 0] == 0), gaze, torch.nan)
    return picture * 255, gaze, opening


def shut(eyes: Eyes) -> torch.Tensor:
    """The patches with their lids closed."""
    dice = Dice(len(eyes["patch"]))
    still = torch.zeros_like(eyes["iris"])
    grid = centred_grid(PATCH_HEIGHT, PATCH_WIDTH)
    return _posed(eyes | {"gaze": still}, *grid, still[:, None], dice.chance(1), dice)[0]


def _random_turn(eyes: Eyes, dice: Dice) -> torch.Tensor:
    """(n, 1, 2): around the lens, or around where the head points."""
    spread = 0.15 + 0.1 * dice.chance(0.4)
    home = (eyes["head"] - eyes["gaze"].nan_to_num())[:, None] * dice.chance(0.5)
    turn = home + spread * torch.cat([dice.normal(1.1), dice.normal(0.85) + 0.15], dim=2)
    return turn.clamp(-0.55, 0.55)


def _jittered(x: torch.Tensor, y: torch.Tensor, dice: Dice) -> tuple[torch.Tensor, torch.Tensor]:
    zoom, tilt = dice.normal(0.06).exp(), dice.normal(0.06)
    across = (x - tilt * y) * zoom + dice.normal(0.9)
    return across, (y + tilt * x) * zoom * dice.normal(0.04).exp() + dice.normal(0.9)


def _lids_at(eyes: Eyes, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    upper, lower = (sample(eyes["lids"][:, [lid]], x, 0 * x) for lid in (0, 1))
    return upper, lower.maximum(upper)


def _posed(
    eyes: Eyes,
    x: torch.Tensor,
    y: torch.Tensor,
    turn: torch.Tensor,
    closure: torch.Tensor,
    dice: Dice,
) -> tuple[torch.Tensor, torch.Tensor]:
    """The eye with its gaze moved by `turn` and its lids closed, and the gap left between them."""
    # The eyeball drags all that is near it a little, and the lids follow it up and down.
    shift, drag = turn * dice.uniform(9.5, 11.5), dice.uniform(0, 0.15)
    near = (-(x**2 / 500 + y**2 / 200)).exp()
    x, y = x - drag * near * shift[..., :1], y - drag * near * shift[..., 1:]
    shift = shift * (1 - drag)
    down = shift[..., 1:]

    # The lids bulge over the iris. If the bulge stayed put, it would give the turn away.
    bulge = shift[..., :1] * dice.uniform(0, 0.3) + dice.normal(0.3)
    skin_x = x - bulge.clamp(-4, 4) * (-((x / 10) ** 2) - (y / 12) ** 2).exp()

    upper, lower = _lids_at(eyes, skin_x)
    widest = (eyes["lids"][:, 1] - eyes["lids"][:, 0]).amax(dim=1)[:, None, None]
    arch = (lower - upper) / widest.clamp(min=1)
    follows = torch.where(down > 0, dice.uniform(0.7, 1.15), dice.uniform(0.4, 0.9))
    turned_lower = lower + arch * (down * dice.uniform(0.15, 0.5) + dice.normal(0.25))
    turned_upper = (upper + arch * (down * follows + dice.normal(0.35))).minimum(turned_lower)
    meeting = torch.lerp(turned_lower, turned_upper, dice.uniform(0.05, 0.7) ** 2)
    top, bottom = (torch.lerp(lid, meeting, closure) for lid in (turned_upper, turned_lower))

    gaze = eyes["gaze"].nan_to_num()[:, None] + turn
    ball = _eyeball(eyes, x, y, shift, gaze, (top, bottom), dice)
    ball = blurred(ball, dice.uniform(0.2, 0.55) / eyes["sharpness"][:, None, None])
    skin = _skin(eyes["patch"], skin_x, y, (upper, lower), (top, bottom), dice)
    shown = ((y - top + 0.5).clamp(0, 1) + (bottom - y + 0.5).clamp(0, 1) - 1).clamp(min=0)
    shown = blurred(shown, dice.uniform(0.1, 0.4) / eyes["sharpness"][:, None, None])
    lashes = (-(((y - top - closure * dice.uniform(0, 0.8)) / dice.uniform(0.6, 1.5)) ** 2)).exp()
    darkness = closure * arch.clamp(0, 1).sqrt() * dice.uniform(0, 0.7)
    return torch.lerp(skin, ball, shown) * (1 - lashes * darkness), (bottom - top).amax(dim=(1, 2))


def _eyeball(eyes: Eyes, x, y, shift, gaze, lids, dice: Dice) -> torch.Tensor:
    """A painted white and iris, as bright as the photo's own.

    The photo's own iris, warped, would look better. But the network learns to read the gaze from
    the traces of the warp, and then finds that every real eye looks into the lens.
    """
    white, dark = eyes["tones"][:, None].split(1, dim=2)
    (left, right), (top, bottom) = eyes["corners"][:, None].split(1, dim=2), lids
    offset = torch.stack([x, y], dim=-1) - (eyes["iris"][:, None] + shift)[:, None]
    # Seen from the side, the iris is narrower along the gaze.
    along = (offset * gaze[:, None]).sum(dim=-1)
    facing = 1.05 - (gaze**2).sum(dim=2, keepdim=True).clamp(max=0.8)
    distance = ((offset**2).sum(dim=-1) + along**2 / facing).sqrt()
    radius = dice.uniform(5.2, 6.4)
    iris = dark * dice.uniform(0.7, 1.3) + (white - dark) * dice.uniform(0, 0.8) ** 3
    pupil = (dice.uniform(1.7, 3.3) - distance).clamp(0, 1)
    rim = ((distance - radius + 1.5) / 1.5).clamp(0, 1) * dice.uniform(0, 0.5)
    iris = torch.lerp(iris.expand_as(x), dark * 0.7, pupil.maximum(rim))

    place = ((2 * x - left - right) / (right - left).clamp(min=5)).clamp(-1, 1)
    white = white * dice.uniform(0.85, 1.35) * (1 - place.abs() ** 3 * dice.uniform(0, 0.5))
    white = white * (1 + place * dice.normal(0.17))
    ball = torch.lerp(white, iris, ((radius - distance) / dice.uniform(0.8, 1.6) + 0.5).clamp(0, 1))
    shadow = (-(y - top).clamp(min=0) / dice.uniform(0.8, 2.5)).exp()
    ball = ball * (1 - dice.uniform(0.3, 0.9) * shadow)
    ball = ball * (1 - dice.uniform(0, 0.3) * (-(bottom - y).clamp(min=0)).exp())
    for share in (0.7, 0.25):
        centre = gaze * -3.5 + torch.cat([dice.normal(1.3), dice.normal(1) - 1], dim=2)
        spot = ((offset - centre[:, None]) ** 2).sum(dim=-1) / dice.uniform(0.5, 1.3) ** 2
        ball = ball + (255 - ball) * (-spot).exp() * dice.uniform(0, 1) * dice.chance(share)
    return ball


def _skin(patch: torch.Tensor, x, y, before, after, dice: Dice) -> torch.Tensor:
    (upper, lower), (top, bottom) = before, after
    drop, above = top - upper, top - y
    fold = torch.where(drop > 0, dice.uniform(1.5, 5), 8)
    upper_y = y - drop * (1 - ((above - _LASHES) / (fold + drop).clamp(min=1)).clamp(0, 1))
    lower_y = y - (bottom - lower) * (1 - (y - bottom) / 8).clamp(0, 1)
    # The lids' very edges are left behind, since they show where the photo's own iris was.
    edge = ((lower - upper) / 4).clamp(max=1) * dice.uniform(0.3, 1)
    upper_y, lower_y = upper_y.minimum(upper - edge), lower_y.maximum(lower + edge)
    source_y = torch.where(y < (top + bottom) / 2, upper_y, lower_y)
    # A lowered lid unfolds plain skin, which is borrowed from below the eye.
    plain = sample(patch, x, lower + 4 + above.clamp(0, 12) * 0.4) * dice.uniform(0.7, 1.1)
    unfolded = ((above - 0.6) / 1.5).clamp(0, 1) * ((drop + 1 - above) / 3).clamp(0, 1)
    unfolded = unfolded * (drop / 3).clamp(0, 1) * dice.uniform(0.4, 1.3).clamp(max=1)
    return torch.lerp(sample(patch, x, source_y), plain, unfolded)


def _with_glasses(picture: torch.Tensor, x, y, dice: Dice) -> torch.Tensor:
    worn, half_height = dice.chance(0.35), dice.uniform(10, 20)
    across = (x - dice.uniform(-8, 3)) / dice.uniform(21, 28)
    down = (y - dice.uniform(-0.3, 0.7) * half_height) / half_height
    outside = ((across.abs() ** 3 + down.abs() ** 3) ** (1 / 3) - 1) * half_height
    rim = (dice.uniform(0.6, 2) - outside.abs()).clamp(0, 1) * worn * dice.uniform(0.4, 1)
    picture = torch.lerp(picture, dice.uniform(0, 1) ** 3, rim)
    for size in (1.2, 2.5, 8):
        spot = ((x - dice.normal(10)) / dice.uniform(0.5, 1.5)) ** 2 + (y - dice.normal(6)) ** 2
        strength = worn * dice.chance(0.4) * dice.uniform(0, 1.5 / size**0.6)
        picture = picture + (1 - picture) * strength.clamp(max=1) * (-((spot / size**2) ** 2)).exp()
    return picture


def _photographed(picture: torch.Tensor, sharpness: torch.Tensor, dice: Dice) -> torch.Tensor:
    """`sharpness` is the photo's own pixels to a mm: one that is soft already is blurred less."""
    picture = picture ** dice.normal(0.3).exp() * shading(picture, 3, dice.uniform(0, 0.3))
    wanted, own = dice.uniform(0, 1.3) ** 2, 0.45 / sharpness[:, None, None]
    picture = blurred(picture, (wanted**2 + 0.2 - own**2).clamp(min=0).sqrt())
    picture = picture + dice.chance(0.3) * dice.uniform(0, 1.5) * (picture - blurred(picture, own))
    picture = (picture * dice.uniform(0.35, 1.15) + dice.uniform(0, 0.1)).clamp(0, 1)
    grain = blurred(torch.randn_like(picture), dice.uniform(0, 0.9))
    return (picture + grain * dice.uniform(0, 0.13) ** 2).clamp(0, 1)
