from .. import bind

bind(positive=lambda x: +x)
