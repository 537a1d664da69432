"""The words with which a shop says whether something can be bought."""

import re

BUY = re.compile(
    r"add to (?:shopping )?(?:cart|bag|basket|trolley)|buy (?:it )?now"
    r"|in den (?:warenkorb|einkaufswagen)"
    r"|ajouter au panier|(?:añadir|agregar) a(?:l carrito| la cesta)|aggiungi al carrello|comprar"
    r"|adicionar ao carrinho|in winkelwagen|do koszyka|do košík|[vu] košaric|sepete ekle|в корзину"
    r"|купить|varukorg|カートに|加入购物车|加入購物車|장바구니",
    re.IGNORECASE,
)
SOLD_OUT = re.compile(
    r"out of stock|sold out|(?:currently|temporarily) unavailable|no longer available"
    r"|not (?:in stock|deliverable)|^(?:availability: )?(?:un|not )available$"
    r"|ausverkauft|nicht (?:mehr )?(?:verfügbar|lieferbar|auf lager)|rupture de stock|épuisé"
    r"|agotado|esgotado|esaurito|uitverkocht|niedostępny|vyprodáno"
    r"|niet op voorraad|non disponibile|no disponible|indispon[ií](?:ble|vel)|slut i lager"
    r"|\b0 in stock|нет в наличии|在庫切れ|売り切れ|缺货|품절",
    re.IGNORECASE,
)
IN_STOCK = re.compile(
    # An offer to be told when it is "back in stock" says no such thing.
    r"\b(?<!back )in stock|^back in stock|^(?:availability: )?available$|auf lager|lieferbar"
    r"|en stock|em estoque|op voorraad|skladem|в наличии|在庫あり",
    re.I,
)
