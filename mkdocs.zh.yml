# The Chinese edition. The hook builds it from the checked pages, and refuses to build it alone.
INHERIT: mkdocs.yml
site_name: 检测器错在哪里
site_description: 读懂视觉模型的结果：从交并比、AP，到诊断你自己的检测器。
site_url: !ENV [CHINESE_URL, ""]
docs_dir: !ENV [CHINESE_DOCS, docs/zh]

nav:
  - 首页: index.md
  - 得分为什么低？:
      - iou.md
      - errors.md
      - average-precision.md
      - loose-boxes.md
      - pipeline.md
      - threshold.md
      - your-results.md
      - 在浏览器里诊断: diagnose.md
      - labs/read-errors.md
  - 哪个预测学哪个物体？:
      - set-matching.md
      - labs/matching.md
      - real-detr.md
  - 小物体为什么难看清？:
      - stride.md
  - 模型真的在看图吗？:
      - labs/questions.md
  - 查阅:
      - answers.md
      - install.md
      - conventions.md
      - glossary.md
      - reference.md
      - speed.md
      - checking.md
      - sources.md

theme:
  language: zh
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: 切换到深色模式}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: 切换到浅色模式}

extra:
  shared: ../
  other: {root: ../, lang: en, name: English}
  words:
    notebook: 笔记本
    script: 脚本
    download: 下载本页
    install: 如何安装
    missing: 找不到这个页面
    missing_advice: 这个地址下没有内容。可以搜索全书，也可以从头读起。
    home: 回到首页
    search: 搜索
