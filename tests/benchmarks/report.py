def report(measure, result, target, met):
    print(f"{measure:<58} {result:>16}   {target:<22} {'' if met else 'MISSED'}".rstrip(), flush=True)
