path: /content/datasets/shelves
train: images/val
val: images/val
names:
  0: cup
  1: vase
  2: bowl
