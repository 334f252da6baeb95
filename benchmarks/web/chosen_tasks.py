"""Which of MiniWoB++'s tasks a finger and a listing could do. Fixed before any model played."""

from benchmarks.web.episodes import tasks

LEFT_OUT = {
    "it asks about colours, shapes or geometry, which a listing does not hold": """
        bisect-angle circle-center click-color click-shades click-shape count-shape count-sides
        drag-box drag-circle drag-cube drag-shapes drag-shapes-2 drag-single-shape find-midpoint
        grid-coordinate identify-shape number-checkboxes right-angle tic-tac-toe use-colorwheel
        use-colorwheel-2 visual-addition""",
    "it needs a pointer that hovers, or a line drawn freehand": """
        click-menu draw-circle draw-line hot-cold hover-shape""",
    "it moves or times faster than an arm does": """
        button-delay chase-circle moving-items simon-says stock-market""",
    "it needs a mouse's drag, which its page does not take from a finger": """
        daily-calendar drag-items drag-items-grid drag-sort-numbers resize-textarea use-slider
        use-slider-2 form-sequence""",
    "it needs text to be selected or copied": """
        copy-paste copy-paste-2 highlight-text highlight-text-2 text-editor""",
    "it needs the system's date or time picker, which the twin lacks": "enter-date enter-time",
    "its text is distorted or turned, to be hard to read": """
        click-pie click-pie-nodelay text-transform""",
    "it asks for a kind of HTML element, which pixels do not show": "click-widget",
    "it is a variant of a listed task: easier, reworded, mixed or with less delay": """
        book-flight-nodelay choose-date-nodelay click-collapsible-nodelay
        click-collapsible-2-nodelay use-autocomplete-nodelay email-inbox-forward-nl
        email-inbox-forward-nl-turk email-inbox-nl-turk choose-date-easy choose-date-medium
        click-tab-2-easy click-tab-2-medium click-checkboxes-transfer click-test
        click-test-transfer email-inbox email-inbox-noscroll email-inbox-star-reply
        enter-text-dynamic focus-text multi-orderings social-media-some""",
}


def chosen():
    left_out = {name for names in LEFT_OUT.values() for name in names.split()}
    assert left_out <= set(tasks())
    return [name for name in tasks() if name not in left_out]
