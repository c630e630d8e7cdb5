"""The words that cannot be a label, for each language in which columns are named."""

_WORDS = {
    "en": """
        a about above across after again against all almost along also although always am among an and another any are
        around as at be became because become been before being below between both but by called can could did do does
        doing down during each either else etc even ever every few for former from further had has have having he her
        here hers him his how however i if in include included includes including into is it its itself just known later
        less like made many may me might more most much must my near neither never no nor not now of off often on once
        one only onto or other others our out over own per same see several shall she should since so some still such
        than that the their them then there these they this those though three through thus to too two under until up
        upon us used very via was we well were what when where whether which while who whom whose why will with within
        without would yet you your
    """,
    "pt": """
        a à agora ainda além algum alguma algumas alguns ali antes ao aos apenas após aquela aquelas aquele aqueles aqui
        as às assim até bem cada com como conhecida conhecido contra cuja cujo da das de dela delas dele deles depois
        desde dessa desse desta deste do dois dos duas durante e é ela elas ele eles em embora enquanto então entre era
        eram essa essas esse esses esta está estão estas estava este estes etc eu fez foi foram há havia incluindo isso
        isto já lhe mais mas me menos mesma mesmo meu minha muita muitas muito muitos na não nas nem nessa nesse nesta
        neste no nos nós nossa nosso num numa o onde os ou outra outras outro outros para pela pelas pelo pelos pode
        podem pois por porém porque quais qual quando quanto que quem são se seja sem sendo ser será seu seus sido só
        sob sobre sua suas tais tal também tanto tão tem têm tendo ter teve tinha toda todas todo todos três um uma umas
        uns várias vários ver você
    """,
    "es": """
        a al algunas algunos ante antes así aunque bajo cada como con contra cual cuando de del desde después donde dos
        durante e el él ella ellas ellos en entre era eran es esa ese eso esta está están estas este esto estos fue
        fueron ha había han hacia hasta hay la las le les lo los más me mi mientras mismo muchos muy ni no nos o otra
        otras otro otros para pero por porque puede que quien se según ser si sido sin sobre solo son su sus tal tales
        también tanto tiene toda todas todo todos tras un una uno unos y ya
    """,
    "fr": """
        à ainsi alors après au aussi autre autres aux avait avant avec avoir bien ce cela celle celui ces cet cette chez
        comme contre dans de depuis des deux dont du elle elles en encore entre est et étaient était été être fait fut
        il ils je la le les leur leurs lors lui mais même ne ni nous on ont ou où par parmi pas pendant peut plus pour
        puis qu quand que qui sa sans se selon ses si son sont sous sur tel telle telles tels tous tout toute toutes
        très un une vers vous
    """,
    "de": """
        ab aber alle als am an andere anderen auch auf aus bei beim bis da damit dann das dass dem den der des die diese
        diesem diesen dieser dieses durch ein eine einem einen einer eines er es etwa für gegen haben hat hatte ich ihm
        ihn ihr ihre im in ist kann mehr mit nach nicht noch nur oder ohne sehr sein seine seinem seinen seiner seit
        sie sind so sowie über um und unter vom von vor während war waren was wenn werden wie wir wird wo wurde wurden
        sich zu zum zur zwei zwischen
    """,
    "ru": """
        а без более бы был была были было быть в во вот все всех вы где да для до его ее её если есть еще ещё же за и из
        или им их к как когда которая которые который которых кто ли между мы на над не него нет ни них но о об один
        однако он она они оно от очень по под после при про с со среди та так такие таких также те то того только том у
        уже через что чтобы эта эти это этого этой этом этот я является
    """,
}

STOP_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
