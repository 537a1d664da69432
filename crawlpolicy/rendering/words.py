"""What the labels and names of controls say, in many languages.

Python and the scripts in `js/` both read these, so they keep to the syntax that the two share.
"""

import re


def _any_of(*choices: str) -> str:
    return f"(?:{'|'.join(choices)})"


_MORE = _any_of(
    r"(?:load|show|view|see|display|fetch) (?:\d+ |the )?(?:more|older|next|earlier)\b",
    r"(?:load|show) all(?: \(?\d+\)?)?(?: (?:results|items|products|posts|comments|reviews))?$",
    r"(?:\d+ )?(?:more|older) (?:results|items|products|posts|articles|stories|comments)",
    r"(?:mehr|weitere|ältere)(?: \S+){0,2} (?:laden|anzeigen|zeigen)|(?:lade|zeige) (?:mehr|weit)",
    r"(?:voir|afficher|charger|en voir) (?:plus|davantage|la suite)|plus de (?:résultats|produits)",
    r"(?:ver|cargar|mostrar|carregar|veure) (?:más|mas\b|mais|més)|más resultados",
    r"(?:carica|mostra|vedi) (?:altr[oie]|di più)|meer (?:\S+ )?(?:laden|tonen|weergeven)",
    r"(?:laad|toon) meer|(?:visa|vis|ladda|last|indlæs) (?:fler|mer)|(?:näytä|lataa) lisää",
    r"(?:pokaż|załaduj|wczytaj|zobacz) więcej|(?:načíst|zobrazit) (?:další|více)|daha fazla",
    r"(?:показать|загрузить|показати|завантажити) (?:ещ[её]|больше|ще|більше)",
    r"(?:加载|查看|显示|載入|顯示)更多",
    r"もっと(?:見る|みる|読み込む)|さらに(?:表示|読み込む)|더 ?보기",
    r"(?:عرض|تحميل) المزيد|xem thêm|(?:muat|tampilkan) lebih",
)
_NEXT = _any_of(
    r"(?:go to )?(?:the )?next(?: page| \d+| results)?|older|weiter|nächste(?: seite)?",
    r"(?:page )?suivante?|(?:página )?siguiente|próxim[ao](?: página)?|seguinte|avanti",
    r"(?:pagina )?successiv[ao]|volgende(?: pagina)?|nästa|neste|næste|seuraava|następna|další",
    r"sonraki|далее|впер[её]д|следующая(?: страница)?|下一[页頁]|次へ|次のページ|다음|التالي",
)
_RISKY = _any_of(
    r"\b(?:buy|purchase|pay|payment|checkout|check out|cart|basket|order now|place order|book now",
    r"subscribe|unsubscribe|donate|delete|remove|clear|cancel|accept|agree|allow|consent|reject",
    r"submit|send|save|confirm|vote|follow|register|(?:sign|log) ?(?:in|on|out|off|up))\b",
    r"kaufen|bestellen|warenkorb|löschen|entfernen|akzeptieren|zustimmen|a[bn]melden|senden",
    r"acheter|commander|panier|supprimer|accepter|connexion|envoyer|comprar|carrito|eliminar",
    r"borrar|aceptar|aceitar|sesión|enviar|acquista|elimina|accett[ao]|kopen|verwijderen",
    r"купить|удалить|принять|выйти|войти|отправить|购买|删除|同意",
    r"登录|退出|提交|購入|削除|送信|ログ[イア]",
)

WORDS = {
    # These three match a label.
    "more": rf"^[\s+↓▼]*{_MORE}",
    "next": rf"^(?:{_NEXT}[\s›»>→❯]*|[›>→❯])$",
    "risky": _RISKY,
    # These match an element's id and classes.
    "moreName": r"(?:load|show|view)[_-]?more|\bmore[_-]?(?:btn|button|results)",
    "nextName": r"(?:^|[\s_-])next(?:$|[\s_-]|page)|chevron-?right",
    "slider": r"carousel|slider|slick|swiper|splide|glide|owl-|gallery|lightbox|calendar|datepicker"
    r"|wizard|stepper",
    "menu": r"menu|navbar|navigation|nav-|dropdown|shar(?:e|ing)|facet|filter|site-?(?:head|foot)",
    "consent": r"consent|gdpr|cookie[_-]?(?:banner|bar|notice|law|modal|popup)|onetrust|cookiebot",
    # This matches the URL of a list's next part.
    "paging": r"[?&][\w%.\[\]-]*(?:page|offset|start|skip|cursor|after|before|since|from|limit)"
    r"[\w%\[\]]*=|[?&]p=\d|[/_-](?:page|more|next|load-?more)(?:[/_.?-]|\d|$)",
}


def says(what: str, text: str) -> bool:
    """Whether a text matches one of `WORDS`."""
    return re.search(WORDS[what], text, re.IGNORECASE) is not None
