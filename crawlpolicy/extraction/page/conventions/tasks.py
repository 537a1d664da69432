"""The items of a check list are text, although they are the labels of boxes."""

from turbohtml import Element

#: Nothing can be chosen by these, unlike by a shop's filters.
TASK_BOXES = "li input[type=checkbox]:is([disabled], :not([name], [value], [id], [class]))"


def rewrite_tasks(boxes: list[Element]) -> None:
    for box in boxes:
        if (label := box.closest("li label")) and not box.closest("form, aside, nav"):
            label.tag = "span"
