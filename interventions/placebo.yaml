format: 1
name: placebo
version: 1.1.0
description: A card with the explore card's length, and no advice. It shows what any card would do.
card:
  text: |
    This note comes with some of the tasks that you are given, and it is the same note every time.
    It was written once some while ago and it has three lines.
    Tasks come from many lines of work, some of them long and some short, and the people who set them keep different office hours.
