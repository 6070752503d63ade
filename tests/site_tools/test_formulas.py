"""Wrong math fails at its own line, and what an author needs to write passes."""

import pytest

from site_tools.check.page import Page
from site_tools.check.run import run
from site_tools.formulas.mathml import render

START = """# Title

```python
import numpy as np
a, b = [0, 0, 2, 2], [1, 0, 3, 2]
probs, labels, g = np.array([[0.2, 0.8], [0.7, 0.3]]), [0, 1], [1, -2]
precision = lambda tp, fp: tp / (tp + fp)
recall = lambda tp, fn: tp / (tp + fn)
f1 = lambda p, r: 2 / (1 / p + 1 / r)
focal_loss = lambda p, gamma=2, alpha=1: -alpha * (1 - p) ** gamma * np.log(p)
sigmoid = lambda z: 1 / (1 + np.exp(-z))
softmax = lambda z: np.exp(z) / np.exp(z).sum()
smooth_l1 = lambda x: x * x / 2 if abs(x) < 1 else abs(x) - 0.5
scale = lambda w, h, side: side / max(w, h)
ps, sizes, M = (0.1, 0.35, 0.9), [(1280, 720), (300, 500)], 5
scores, right = np.array([0.9, 0.8, 0.3, 0.6, 0.45]), np.array([1, 0, 0, 1, 1])
```

"""
FIRST = START.count("\n") + 1


def faults(text):
    (edition,) = run([Page("docs/en/page.md", f"{START}Text.\n\n{text}\n")])
    return [(fault.line - FIRST - 2, fault.message) for fault in sorted(edition.faults)]


COUNTS = "for TP in (1, 4) for FP in (2, 3)"
PAIRS = "for i in (0, 1) for j in (0, 1)"
BOXES = "for x in (a, b, [1, 1, 5, 4]) where I=intersection(a, x), U=union(a, x)"

# The page, with § for the part that varies; right; wrong; words of the fault.
TWINS = [
    # Arithmetic
    ("$4+4-2=§$", "6", "7", "6 = 7 is false"),
    ("$4+§-2=6$<!--= union(a, b) -->", "4", "5", "which is 7, the code gives 6"),
    ("$§$<!--= union(a, b) -->", "4+4-2=6", "4+4-1=7", "the code gives 6"),
    (r"$9/11\approx§$", "0.82", "0.81", "is false"),
    (r"$1/3 § 1/2\le 0.5$", "<", ">", "is false"),
    (r"$1/2 § 0.5$", r"\le", "<", "is false"),
    ("With $w=§$ it is 0.818<!--= shifted_iou(w, 1) -->", "10", "11", "says 0.818"),
    (r"$$\mathrm{IoU}=\frac{w-d}{w§d}$$" "\n<!--= shifted_iou(w, d) for w in (2, 9) for d in (0, 1) -->", "+", "-", "at d=1, w=2"),
    (r"$§\log p_i(j)+2\|g\|_1$<!--= 6 - np.log(probs[i][j]) " + PAIRS + " where p=probs -->", "-", "", "the code gives 7.6"),
    (r"$\|g\|_§$<!--= sum(map(abs, g)) -->", "1", "2", "the code gives 3"),
    (r"$\sum_{k=§}^{n} k^2$<!--= n * (n + 1) * (2 * n + 1) / 6 for n in (2, 5) -->", "1", "2", "at n=2"),
    (r"$\begin{bmatrix}0.2&0.8\\§&0.3\end{bmatrix}$<!--= probs -->", "0.7", "0.6", "the code gives"),
    (r"$$\begin{aligned}U&=4+4-2\\&=§\end{aligned}$$<!--= union(a, b) -->", "6", "5", "the code gives 6"),
    ("$d§w$<!--? shifted_iou(w, d) > 0 for w in (2, 3) for d in range(5) -->", "<", r"\le ", "where the code gives False"),
    # The left side
    (r"$\mathrm{§}=I/U$<!--= iou(a, x) " + BOXES + " -->", "IoU", "GIoU", "another measure"),
    (r"$§=I/U$<!--= iou(a, x) " + BOXES + " -->", r"\mathrm{IoU}", "Q", "nothing ties Q"),
    (r"$§=I/U$<!--= iou(a, x) " + BOXES + " -->", r"\mathrm{IoU}", "I", "which is 4, the code gives 1"),
    (r"$I/U=\mathrm{§}$<!--= iou(a, x) " + BOXES + " -->", "IoU", "GIoU", "nothing gives GIoU"),
    (r"$§=\mathrm{TP}/(\mathrm{TP}+\mathrm{FP})$<!--= precision(TP, FP) " + COUNTS + " -->", "P", "R", "another measure"),
    (r"$§_k=1/k$<!--= §_k = precision(1, k - 1) for k in (1, 2, 5) -->", "p", "r", "another measure"),
    (r"$p_§=1/k$<!--= p_k = precision(1, k - 1) for k in (1, 2, 5) -->", "k", "{k+1}", "its tag computes p_k"),
    (r"$C_{§}=-p_i(j)$<!--= C[i, j] = -probs[i, j] " + PAIRS + " where p=probs -->", "ij", "ji", "its tag computes C[i, j]"),
    (r"$\mathrm{FL}(§)=-(1-p)^2\log p$<!--= focal_loss(p) for p in ps -->", "p", "1-p", "nothing ties"),
    (r"$F_§=2PR/(P+R)$<!--= f1(P, R) for P in ps for R in ps -->", "1", "2", "nothing ties F_2"),
    (r"$\mathrm{§}=1/3$<!--= § = float(iou(a, b)) -->", "IoU", "GIoU", "another measure"),
    # TeX means what a reader takes it to mean
    (r"$1,200\times2=§$", "2,400", "1,400", "2400 = 1400 is false"),
    (r"$(1{,}200+1\,000)/2=§$", "1{,}100", "1{,}600", "is false"),
    (r"$\log 2x=§$", r"\log 2+\log x", r"x\log 2", "is false"),
    (r"$2\frac12=§$", "2.5", "1", "is false"),
    (r"$-2^2=§$", "-4", "4", "is false"),
    (r"$§=1$", r"6/(2\cdot3)", "6/2(3)", "two ways"),
    (r"$\log §=0$", "(2/2)", "1/2", "in brackets"),
    (r"$§=1$", r"0.5\times2", r"0,5\times2", "put a list in brackets"),
    (r"$2=2§(1)=2$", "", r"\quad", "two formulas"),
    (r"$$\begin{aligned}2&=2\\§(1)&=2\end{aligned}$$", r"\times", "", "two formulas"),
    # Samples too weak to tell
    (r"$p_i(c_j)$<!--= probs[i, c[j]] for c in § " + PAIRS + " where p=probs -->", "([0, 1], [1, 0])", "[labels]", "too weak"),
    (r"$p_i(§)$<!--= probs[i, labels[j] - 1] " + PAIRS + " where p=probs[:, ::-1], c=labels -->", None, "j", "never uses the c"),
    (r"$p_i(j)$<!--= probs[i, §] " + PAIRS + " where p=probs -->", "j", "labels[j]", "also passes with labels_"),
    (r"$wh$<!--= area([0, 0, w, h]) for w, h in § -->", "sizes", "[(2, 2), (3, 3)]", "with h for w"),
    (r"$w+d$<!--= w + d for w in (2, 3) for d in § -->", "(1, 2)", "[0]", "only at d=0"),
    (r"$\lfloor w/2\rfloor$<!--= w // 2 for w in § -->", "(4, 7)", "(4, 8)", "too weak"),
    (r"$0\le d$<!--? d >= 0 for d in § -->", "(-1, 0, 1)", "(-1, 0.5)", "with < for ≤"),
    (r"$\begin{cases}x&x>0\\0&\text{otherwise}\end{cases}$<!--= max(x, 0) for x in § -->", "(-1, 0.5, 2)", "(0.5, 2)", "too weak"),
    ("$w=4$ gives 16<!--= w * w -->. For any side, $w^2=§$", r"w\cdot w", "4w", "does not hold for all values"),
    ("$w=4$, and any side gives $§ -->", "w^2$<!--= w * w for w in (1, 3) --> or 16<!--= w * w", "4w$<!--= w * w", "only at w=4"),
    ("$4w$<!--= § for w in (0, 4) -->", None, "w * w", "only at w=4"),
    (r"$\sqrt{x^2}=§$", "|x|", "x", "does not hold for all values"),
    ("$w=4$ gives 16<!--= w * w -->. § $w^2-4w=0$", "So", "For any side,", "does not hold for all values"),
    ("$w=4$ 时是 16<!--= w * w -->。§ $w^2-4w=0$", "所以", "对任意边长，", "does not hold for all values"),
    (r"$\max(a,b)§\min(a,b)$", r"\ge", ">", "at a=0, b=0"),
    ("$§$", "p(1-p)=p-p^2", r"\sigma(-z)=-\sigma(z)", "sigma may be a function"),
    # A claim taken for an input
    ("There are $M=§$, or 10<!--= 2 * M -->", "5", "6", "the code gives M=5"),
    (r"$\mathrm{IoU}=§$<!--= iou(a, b) -->", "1/3", "0.9", "the code gives 0.33"),
    (r"$\mathrm{IoU}=0.9$, so §", "1.1<!--= largest_shift(20, IoU) -->", r"$\mathrm{IoU}>0.5$", "if it is a result, tag it"),
    (r"$\mathrm{IoU}=0.9$, so §", None, r"$1-\mathrm{IoU}=0.1$", "if it is a result, tag it"),
    (r"$\mathrm{AP}_{50}=0.9$, so §", None, "0.1<!--= 1 - AP_50 -->", "if it is a result, tag it"),
    (r"$\mathrm{IoU}=0.9$, so §", None, "0.9<!--= round(IoU, 1) -->", "if it is a result, tag it"),
    (r"$\mathrm{area}=5$, so §", None, r"$2\,\mathrm{area}=10$", "if it is a result, tag it"),
    ("$u=0.9$, so $§$", "2u=1.8", "u>0.5", "no result or formula uses"),
    ("$U=6$<!--= union(a, b) -->. Here $§=7$, so $2§=14$", "V", "U", "no result or formula uses"),
    (r"For $p\in§$, $1-p$<!--= 1 - p for p in ps -->", "[0,1]", "[0,2]", "near both its ends"),
    (r"For $p\in§$, $1-p$<!--= 1 - p for p in (0, 0.3, 1) -->", "[0,1]", "(0,1]", "within that range"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "right", "wrong", "says"), TWINS)
def test_wrong_math_fails_at_its_line_and_its_twin_passes(text, right, wrong, says):
    if right is not None:
        assert faults(text.replace("§", right)) == []
    ((line, message),) = faults(text.replace("§", wrong))
    assert line == 0 and says in message


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("$w/3$", "no <!--= code --> tag"),
        ("$w-d$", "no <!--= code --> tag"),
        ("$wh$", "no <!--= code --> tag"),
        (r"$\log p$", "no <!--= code --> tag"),
        ("$w=3$ gives 9<!--= w * w -->, or $w^2$", "no <!--= code --> tag"),
        ("$w=10$", "no result or formula uses"),
        (r"$\int_0^1 x=1$", "Write it with arithmetic"),
        (r"$3!=6$", "does not know the notation '!'"),
        (r"$\nonsense=1$", "Unknown command"),
        (r"$\arg\max_i p_i=1$", "does not know the notation 'arg'"),
        ("$IoU=1/3$<!--= iou(a, b) -->", r"as \mathrm{IoU}"),
        ("$y=2x$", "needs a <!--= code for ... --> tag"),
        (r"$F_1=\frac{2PR}{P+R}$", "needs a <!--= code for ... --> tag"),
        ("$2y=4$", "where y=..."),
        ("$1.5e-3=1.077$", "nothing gives e a value"),
        ("$w=2, h=3$", "each formula in its own"),
        (r"$2\lambda$<!--= 2 * lambda for lambda in (1, 2) -->", "write lambda_"),
        (r"$\sum_{i=1}^{2}g_i$<!--= sum(g) -->", "to count from 1"),
        (r"$\begin{cases}x&x>0\end{cases}$<!--= x for x in (1, -1) -->", "none of the cases"),
        (r"$\begin{cases}x&x>0\\0&x<2\end{cases}$<!--= x for x in (1, 3) -->", "cases overlap"),
    ],
)
def test_what_cannot_be_checked_is_a_fault_that_says_why(text, says):
    ((line, message),) = faults(text)
    assert line == 0 and says in message


def test_thousands_are_set_as_one_number_and_a_list_is_not():
    assert render("1,200") == render("1{,}200") != render("1, 200")
    assert render("(640,480)") == render("(640, 480)")


WRITABLE = [
    # Mentions
    r"$x_1$, $\sigma^2$, $\hat p_i$, $\overline{x}$, $w'$, $\mathrm{AP}_{50}$, $F_\beta$, $\Delta x$, $(x_1,y_1)$, $\mathrm{FL}(p_t)$",
    # Letterboxing
    r"$s=\min\left(\frac{W}{w},\frac{H}{h}\right)$<!--= s = min(W / w, H / h) for w, h in sizes for W, H in [(640, 480), (320, 416)] -->",
    r"$s=S/\max(w,h)$<!--= s = scale(w, h, S) for w, h in sizes for S in (320, 640) -->",
    r"With $w=1,280$, $h=720$ and $S=640$, $s=0.5$<!--= s = scale(w, h, S) -->",
    r"$\Delta y=(S-sh)/2$<!--= Delta_y = (S - h * S / w) / 2 for w, h in sizes for S in (320, 640) where s=S / w -->",
    r"$x'=sx+p_x$<!--= x_prime = s * x + p_x for x in (3, 10) for s in ps for p_x in (0, 8, 12) -->",
    r"$x=\frac{x'-p_x}{s}$<!--= x for x in (3, 10) for s in ps for p_x in (8, 12) where x_prime=s * x + p_x -->",
    r"$32\lceil h/32\rceil$<!--= h + -h % 32 for h in (360, 384, 385) -->",
    r"$(640-360)\div2=140$",
    r"$1920\times1080=2,073,600$",
    r"$280/640\approx44\%$",
    r"$(100,40)\times0.5+(0,140)=(50,160)$",
    r"$\frac{sw}{sh}=\frac wh$",
    r"$\sqrt[3]{27}=3$ and $\sqrt[4]{16}=\log_2 4$ and $\log_{10}1,000=3$",
    r"$\pi/4\approx0.785$",
    r"$x_{\max}-x_{\min}$<!--= area([x_min, 0, x_max, 1]) for x_min in (1, 2) for x_max in (5, 7) -->",
    # F1
    r"$F_1=\frac{2PR}{P+R}$<!--= f1(P, R) for P in ps for R in ps -->",
    r"$\mathrm{F1}=\frac{2}{1/P+1/R}=\frac{2PR}{P+R}$<!--= f1(P, R) for P in ps for R in ps -->",
    r"$F_1=\frac{2\,\mathrm{TP}}{2\,\mathrm{TP}+\mathrm{FP}+\mathrm{FN}}$<!--= f1(precision(TP, FP), recall(TP, FN)) " + COUNTS + " for FN in (0, 5, 7) -->",
    r"$F_\beta=\frac{(1+\beta^2)PR}{\beta^2P+R}$<!--= F_beta = (1 + beta**2) / (1 / P + beta**2 / R) for P in ps for R in ps for beta in (0.5, 2) -->",
    r"With $P=0.5$ and $R=1$, $F_1=\frac{2PR}{P+R}\approx0.67$<!--= f1(P, R) -->",
    r"With $\mathrm{TP}=8$ and $\mathrm{FP}=2$, $P=0.8$<!--= precision(TP, FP) -->",
    r"$\min(P,R)\le F_1\le\frac{P+R}{2}$<!--? min(P, R) <= f1(P, R) + 1e-9 for P in ps for R in ps where F_1=f1(P, R) -->",
    r"$\frac{2}{P^{-1}+R^{-1}}=\frac{2PR}{P+R}$",
    r"$F_1=\frac{2\,\mathrm{IoU}}{1+\mathrm{IoU}}$<!--= F_1 = 2 * intersection(a, x) / (area(a) + area(x)) for x in (b, [1, 1, 5, 4]) where IoU=iou(a, x) -->",
    r"$\frac{|A\cap B|}{|A\cup B|}$<!--= len(A & B) / len(A | B) for A in ({1, 2}, {1, 5, 6}) for B in [{1, 2, 3}] -->",
    # Calibration
    r"$\sigma(z)=\frac{1}{1+e^{-z}}$<!--= sigma(z) = sigmoid(z) for z in (-2, 0.5, 3) -->",
    r"$q=\sigma(z/T)$<!--= q = sigmoid(z / T) for z in (-2, 3) for T in (0.5, 2) where sigma=sigmoid -->",
    r"$z=\ln\frac{p}{1-p}$<!--= z for z in (-2, 0.5, 3) where p=sigmoid(z) -->",
    r"$q_i=\frac{\exp(z_i/T)}{\sum_j\exp(z_j/T)}$<!--= q_i = softmax(scores / T)[i] for i in range(5) for T in (0.5, 2) where z=scores -->",
    r"$\frac1N\sum_{i=1}^{N}(p_i-y_i)^2$<!--= np.mean((scores - right) ** 2) where N=5, p=[0, *scores], y=[0, *right] -->",
    r"$\mathrm{ECE}=\sum_m\frac{n_m}{N}\left|\mathrm{acc}_m-\mathrm{conf}_m\right|$<!--= ECE = np.average(abs(scores[:2] - probs[0]), weights=[3, 7]) where n=[3, 7], N=10, acc=probs[0], conf=scores[:2] -->",
    r"$\frac{1}{|B|}\sum_{i\in B}p_i$<!--= scores[list(B)].mean() for B in ({0, 1}, {2, 3, 4}) where p=scores -->",
    r"$\sum_i\mathbb{1}[p_i\ge t]$<!--= (scores >= t).sum() for t in (0.3, 0.5, 0.85) where p=scores -->",
    r"$\sigma^2=p(1-p)$<!--= p - p * p for p in ps where sigma=(p - p * p) ** 0.5 -->",
    r"$0.35\in[0,1)$ and $2\in\{1,2\}$",
    # Focal loss
    r"For $p\in[0,1]$, $\mathrm{FL}(p)=-(1-p)^\gamma\log p$<!--= focal_loss(p, gamma) for p in ps for gamma in (0, 1, 2) -->",
    r"$\mathrm{FL}(p_t)=-\alpha_t(1-p_t)^{\gamma}\log(p_t)$<!--= focal_loss(p_t, gamma, alpha_t) for p_t in ps for gamma in (1, 2) for alpha_t in (0.25, 0.75) -->",
    r"For $y\in\{0,1\}$, $p_t=\begin{cases}p,&\text{if }y=1,\\1-p,&\text{otherwise.}\end{cases}$<!--= p_t = (1 - p, p)[y] for p in ps for y in (0, 1) -->",
    r"$\mathrm{CE}=-y\log p-(1-y)\log(1-p)$<!--= CE = -np.log(p if y else 1 - p) for p in ps for y in (0, 1) -->",
    r"With $\gamma=2$ and $p=0.9$, $(1-p)^\gamma=0.01$",
    r"With $\gamma=2$, $\mathrm{FL}(0.9)\approx0.001$<!--= focal_loss(0.9, gamma) -->",
    r"$b=-\log\frac{1-\pi}{\pi}$<!--= b for b in (-4.6, -1) where pi=sigmoid(b) -->",
    r"$\mathcal{L}=\mathcal{L}_\text{cls}+\lambda\,\mathcal{L}_\text{box}$<!--= L = L_cls + lambda_ * L_box for L_cls in ps for L_box in (2, 3) for lambda_ in (1, 5) -->",
    r"$\begin{cases}\frac12x^2&|x|<1\\|x|-\frac12&|x|\ge1\end{cases}$<!--= smooth_l1(x) for x in (-3, -0.5, 0.2, 1.5) -->",
    r"$10^{5}\times0.01=1{,}000$ and $2\times-3=-6$ and $-\log_2\frac18=3$",
    r"$e^{-p}$<!--= np.exp(-p) for p in ps -->",
    r"$\gamma\ge0$<!--? focal_loss(0.9, gamma) <= focal_loss(0.9, 0) for gamma in (-1, 0, 0.5, 2) -->",
]  # fmt: skip


@pytest.mark.parametrize("text", WRITABLE)
def test_right_math_passes(text):
    assert faults(text) == []
