"""The schema.org types that stand for each page type, in lower case."""

from crawlpolicy.document.text import words

ARTICLE = words(
    """article newsarticle blogposting techarticle scholarlyarticle report reportagenewsarticle
    analysisnewsarticle opinionnewsarticle reviewnewsarticle backgroundnewsarticle liveblogposting
    medicalscholarlyarticle satiricalarticle advertisercontentarticle"""
)
PRODUCT = words("product productgroup individualproduct productmodel someproducts vehicle car")
IMAGE = words("imageobject photograph visualartwork")
VIDEO = words("videoobject")
DISCUSSION = words("discussionforumposting qapage")
POST = words("discussionforumposting socialmediaposting question")
LIST = words("itemlist offercatalog")
EVENT = words(
    """event businessevent childrensevent comedyevent courseinstance danceevent educationevent
    eventseries exhibitionevent festival foodevent hackathon literaryevent musicevent saleevent
    screeningevent socialevent sportsevent theaterevent visualartsevent"""
)
RECIPE = words("recipe")
JOB = words("jobposting")
